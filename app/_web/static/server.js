// All that the scripts ask of the server goes through here.

const PATIENCE_MS = 10000;
const MOST_KEPT_ALIVE = 15000;

// `data` is a form's URLSearchParams, or else is sent as JSON. It promises the reply's JSON.
export async function post(url, data) {
  const isForm = data instanceof URLSearchParams;
  const body = isForm ? data.toString() : JSON.stringify(data);
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": isForm ? "application/x-www-form-urlencoded" : "application/json" },
    body,
    keepalive: body.length <= MOST_KEPT_ALIVE,
    signal: AbortSignal.timeout(PATIENCE_MS),
  });
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

export const visit = (url) => location.assign(url);
export const reload = () => location.reload();
export const submit = (form) => HTMLFormElement.prototype.submit.call(form);
