// What a window needs of its page, besides what winit does.

let ownsPage = false;
let clipboard;

export function query(name) {
  return new URLSearchParams(location.search).get(name) ?? undefined;
}

export function showError(message) {
  console.error(message);
  const box = document.createElement("pre");
  box.setAttribute("role", "alert");
  box.className = "daybook-error";
  box.style.cssText =
    "position: fixed; inset: auto 0 0; z-index: 2147483647; margin: 0; padding: 1em; max-height: 50%;" +
    "overflow: auto; white-space: pre-wrap; background: #991b1b; color: white";
  box.textContent = message;
  document.body.append(box);
}

export function takeCanvas(width, height, wake) {
  let canvas = document.querySelector("canvas#daybook");
  if (!canvas) {
    ownsPage = true;
    canvas = document.body.appendChild(document.createElement("canvas"));
    canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%; outline: none";
  }
  // The page's layout decides the size. If the number of pixels had a say, the canvas would grow for ever.
  canvas.style.contain = "size";
  canvas.style.containIntrinsicSize = `${width}px ${height}px`;
  if (getComputedStyle(canvas).aspectRatio.startsWith("auto")) canvas.style.aspectRatio = "auto";
  canvas.style.touchAction = "none";

  canvas.addEventListener("webglcontextlost", (event) => {
    // This asks the browser to bring the context back.
    event.preventDefault();
    wake();
  });
  // winit takes every key. These are the browser's, and the clipboard opens only to a paste that goes through.
  let pasteKey;
  const share = (event) => {
    if (event.target !== canvas || !event.isTrusted) return;
    const [key, isCommand] = [event.key.toLowerCase(), event.ctrlKey || event.metaKey];
    if (isCommand && key === "v") pasteKey = event;
    if (pasteKey === event || ["f5", "f11", "f12"].includes(key) || (isCommand && "rl+-=0".includes(key))) {
      event.stopPropagation();
    }
  };
  addEventListener("keydown", share, { capture: true });
  addEventListener("paste", (event) => {
    if (!pasteKey) return;
    clipboard = event.clipboardData.getData("text/plain");
    canvas.dispatchEvent(new KeyboardEvent("keydown", pasteKey));
    pasteKey = undefined;
  });
  return canvas;
}

export function setTitle(title) {
  if (ownsPage) document.title = title;
}

export function copy(text) {
  clipboard = text;
  navigator.clipboard?.writeText(text).catch(console.warn);
}

export function pasted() {
  return clipboard;
}

export function sleep(milliseconds) {
  return new Promise((resolve) => setTimeout(resolve, milliseconds));
}

export function warn(message) {
  console.warn(message);
}
