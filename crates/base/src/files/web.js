// Requests that block, so that loading is the same call in a browser as on a desktop.

// A path has no query and no fragment: `?` and `#` are part of a name.
function urlOf(path) {
  return new URL(path.replace(/[?#]/g, encodeURIComponent), globalThis.document?.baseURI ?? location.href);
}

function request(method, path) {
  const request = new XMLHttpRequest();
  request.open(method, urlOf(path), false);
  // A request that blocks can give only text. In this encoding each byte is one character.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status < 200 || request.status > 299) throw request.status;
  return request;
}

export function download(path) {
  const text = request("GET", path).responseText;
  // A byte-order mark overrules that encoding, but then the file is text.
  if (/[^\0-\x7f\uf780-\uf7ff]/.test(text)) return new TextEncoder().encode(text);
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export function measure(path) {
  return Number(request("HEAD", path).getResponseHeader("Content-Length"));
}

// The origin is one step of the result, so that no other server is ever within a folder's parent.
export function resolve(path) {
  const url = urlOf(path);
  return `/${encodeURIComponent(url.origin)}/.${url.pathname}`;
}
