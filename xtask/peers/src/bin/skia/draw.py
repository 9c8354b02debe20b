"""Draws a figure with Skia. It reads the scene, and then answers one request a line."""

import ctypes
import json
import os
import resource
import sys

import skia

EGL_NONE, EGL_EXTENSIONS, EGL_PLATFORM_DEVICE = 0x3038, 0x3055, 0x313F
EGL_OPENGL_ES_API, EGL_CONTEXT_CLIENT_VERSION, GL_RENDERER = 0x30A0, 0x3098, 0x1F01
POINTER, INT = ctypes.c_void_p, ctypes.c_int

egl = ctypes.CDLL("libEGL.so.1")
egl.eglGetProcAddress.restype = POINTER


def function(name, result, *arguments):
    return ctypes.CFUNCTYPE(result, *arguments)(egl.eglGetProcAddress(name.encode()))


def make_context():
    """It is OpenGL ES 3, because on desktop OpenGL Skia crashes the driver that draws nothing."""
    devices, count = (POINTER * 16)(), INT()
    function("eglQueryDevicesEXT", INT, INT, POINTER, POINTER)(16, devices, ctypes.byref(count))
    for device in devices[: count.value]:
        describe = function("eglQueryDeviceStringEXT", ctypes.c_char_p, POINTER, INT)
        is_software = b"EGL_MESA_device_software" in describe(device, EGL_EXTENSIONS)
        if "LIBGL_ALWAYS_SOFTWARE" in os.environ and not is_software:
            continue
        open_display = function("eglGetPlatformDisplayEXT", POINTER, INT, POINTER, POINTER)
        display = open_display(EGL_PLATFORM_DEVICE, device, None)
        function("eglInitialize", INT, POINTER, POINTER, POINTER)(display, None, None)
        function("eglBindAPI", INT, INT)(EGL_OPENGL_ES_API)
        version = (INT * 3)(EGL_CONTEXT_CLIENT_VERSION, 3, EGL_NONE)
        context = function("eglCreateContext", POINTER, *[POINTER] * 4)(display, None, None, version)
        if context and function("eglMakeCurrent", INT, *[POINTER] * 4)(display, None, None, context):
            return skia.GrDirectContext.MakeGL(skia.GrGLInterface.MakeEGL())
    sys.exit("no EGL device makes an OpenGL ES context")


def color(rgba):
    return skia.Color(*rgba)


def rect(sides):
    return skia.Rect.MakeXYWH(sides["x"], sides["y"], sides["w"], sides["h"])


def kept_path(outline):
    path = skia.Path()
    for step in outline["steps"]:
        match step:
            case {"Move": point}:
                path.moveTo(*point)
            case {"Line": end}:
                path.lineTo(*end)
            case {"Cubic": [a, b, end]}:
                path.cubicTo(*a, *b, *end)
            case "Close":
                path.close()
    if outline["is_even_odd"]:
        path.setFillType(skia.PathFillType.kEvenOdd)
    return path


def draw_form(canvas, form, paths, paint):
    match form:
        case {"Rect": [sides, 0]}:
            canvas.drawRect(rect(sides), paint)
        case {"Rect": [sides, radius]}:
            canvas.drawRoundRect(rect(sides), radius, radius, paint)
        case {"Circle": [center, radius]}:
            canvas.drawCircle(*center, radius, paint)
        case {"Kept": index}:
            canvas.drawPath(paths[index], paint)
        case {"Polyline": points}:
            path = skia.Path()
            path.addPoly([skia.Point(*point) for point in points], False)
            # It stands for a path that changes, so Skia must not cache its pixels.
            path.setIsVolatile(True)
            canvas.drawPath(path, paint)


def record(scene):
    typeface = skia.Typeface.MakeFromData(skia.Data.MakeWithCopy(bytes(scene["font"])))
    font = skia.Font(typeface, scene["font_px"])
    font.setSubpixel(True)
    font.setLinearMetrics(True)
    font.setHinting(skia.FontHinting.kSlight)
    paths = [kept_path(outline) for outline in scene["figure"]["outlines"]]
    recorder = skia.PictureRecorder()
    canvas = recorder.beginRecording(skia.Rect.MakeWH(*scene["size"]))
    for mark in scene["figure"]["marks"]:
        match mark:
            case {"Fill": [form, rgba]}:
                draw_form(canvas, form, paths, skia.Paint(AntiAlias=True, Color=color(rgba)))
            case {"Stroke": [form, width, rgba]}:
                pen = skia.Paint(AntiAlias=True, Color=color(rgba), StrokeWidth=width)
                pen.setStyle(skia.Paint.kStroke_Style)
                draw_form(canvas, form, paths, pen)
            case {"Clip": [sides, radius]}:
                canvas.save()
                canvas.clipRRect(skia.RRect.MakeRectXY(rect(sides), radius, radius), radius > 0)
            case {"Layer": lift}:
                blur = lift["deviation"]
                shadow = skia.ImageFilters.DropShadow(*lift["offset"], blur, blur, color(lift["shadow"]))
                canvas.saveLayer(rect(lift["bounds"]), skia.Paint(Alphaf=lift["opacity"], ImageFilter=shadow))
            case "PopClip" | "PopLayer":
                canvas.restore()
            case {"Label": [string, start, rgba]}:
                canvas.drawString(string, *start, font, skia.Paint(AntiAlias=True, Color=color(rgba)))
    return recorder.finishRecordingAsPicture()


def peak_bytes():
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def answer(value, then=b""):
    sys.stdout.buffer.write(json.dumps(value).encode() + b"\n" + then)
    sys.stdout.buffer.flush()


def main():
    scene = json.loads(input())
    context, picture = make_context(), record(scene)
    info = skia.ImageInfo.Make(*scene["size"], skia.kRGBA_8888_ColorType, skia.kPremul_AlphaType)
    surface = skia.Surface.MakeRenderTarget(context, skia.Budgeted.kNo, info)
    canvas, finish, bytes_before = surface.getCanvas(), function("glFinish", None), peak_bytes()
    answer(None)
    for line in sys.stdin:
        match json.loads(line):
            case ["frame", scale, offset]:
                canvas.clear(color(scene["background"]))
                canvas.setMatrix(skia.Matrix.Scale(scale, scale).postTranslate(*offset))
                canvas.drawPicture(picture)
                context.flushAndSubmit()
                finish()
                answer(None)
            case ["facts"]:
                adapter = function("glGetString", ctypes.c_char_p, INT)(GL_RENDERER)
                answer([adapter.decode(), peak_bytes() - bytes_before])
            case ["picture"]:
                pixels = bytearray(info.computeMinByteSize())
                surface.readPixels(info, pixels)
                answer(len(pixels), pixels)


main()
