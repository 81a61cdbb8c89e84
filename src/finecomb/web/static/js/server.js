// Requests to our own server.

export const { root, base } = document.body.dataset;

class Refusal extends Error {
  constructor(message, status) {
    super(message);
    this.name = "Refusal";
    this.status = status;
  }
}

export async function request(address, options) {
  let response;
  try {
    response = await fetch(address, options);
  } catch {
    throw new Refusal("finecomb does not answer, so nothing was saved. Is `finecomb serve` still running?");
  }
  if (response.ok) return response;
  if (response.status === 401) {
    throw new Refusal("finecomb has been restarted, so nothing was saved. Open the new address that it printed.");
  }
  const isJson = response.headers.get("content-type") === "application/json";
  throw new Refusal(isJson ? (await response.json()).error : await response.text(), response.status);
}

export async function get(address) {
  return (await request(address)).json();
}

export async function post(address, values = {}) {
  const options = { method: "POST", headers: { "content-type": "application/json" } };
  return (await request(address, { ...options, body: JSON.stringify(values) })).json();
}

/** Part of a page. This is the one place where text becomes markup, and the server has escaped it. */
export async function part(address) {
  const template = document.createElement("template");
  template.innerHTML = await (await request(address)).text();
  return template.content;
}
