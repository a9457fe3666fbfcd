// Requests to the table. A failure is thrown as the table's refusal: {code, message, details}.

export async function request(path, options = {}, patienceMs = 8000) {
  const giveUp = new AbortController();
  const timer = setTimeout(() => giveUp.abort(), patienceMs);
  let response, body;
  try {
    // A Pi with no clock of its own dates its games by this.
    const headers = { ...options.headers, "X-Screen-Time": Math.round(Date.now() / 1000) };
    response = await fetch(path, { cache: "no-store", signal: giveUp.signal, ...options, headers });
    body = await response.json();
  } catch (error) {
    throw { code: response?.status === 413 ? "too_large" : "unreachable", message: String(error) };
  } finally {
    clearTimeout(timer);
  }
  if (!response.ok) throw body.error;
  return body;
}

export const get = (path) => request(path);

export const post = (path, body = {}) =>
  request(path, { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) });
