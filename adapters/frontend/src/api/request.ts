import { dropToken, tokenFor, useTokens } from "../session/tokens";

export type Options = Record<string, string | boolean | File | undefined>;

/** The server answered, and said no. */
export class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

interface Asking {
  /** With these it is a POST. */
  options?: Options;
  debate?: string;
  token?: string;
}

const MAX_FILE_MB = 25;
const UNREACHABLE = "The server is not answering. Check that `council serve` runs, then try again.";

/** The key of each POST that got no answer. Sent again under it, it is not stored twice. */
const unanswered = new Map<string, string>();

const contentOf = (path: string, options?: Options) =>
  JSON.stringify([path, options], (_, value) =>
    value instanceof File ? [value.name, value.size, value.lastModified] : value,
  );

export async function request(path: string, asking: Asking = {}): Promise<Response> {
  const { options, debate, token = tokenFor(useTokens.getState(), debate) ?? "" } = asking;
  const sent = options && { method: "POST", body: bodyOf(options) };
  const content = contentOf(path, options);
  const key = unanswered.get(content) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  if (sent) unanswered.set(content, key);
  const response = await fetch(`api/${path}`, {
    headers: { Authorization: `Bearer ${token}`, ...(sent && { "Idempotency-Key": key }) },
    ...sent,
  }).catch(() => Promise.reject(new Error(UNREACHABLE)));
  // After a proxy's 502 or 504, the server may still have acted.
  if (response.status < 500) unanswered.delete(content);
  if (response.ok) return response;

  // A proxy's own error page is not JSON.
  const { message = `The server answered ${response.status}. Try again.` } = await response
    .json()
    .catch(() => ({}));
  if (response.status === 401) dropToken(token, message);
  throw new Refusal(response.status, message);
}

export const json = async <T>(path: string, asking?: Asking): Promise<T> =>
  (await request(path, asking)).json();

function bodyOf(options: Options): BodyInit {
  const { file } = options;
  if (!(file instanceof File))
    return new Blob([JSON.stringify(options)], { type: "application/json" });
  // The server refuses it too, but a browser that is still sending sees only a broken connection.
  if (file.size > MAX_FILE_MB * 2 ** 20) {
    throw new Error(
      `"${file.name}" is over the limit of ${MAX_FILE_MB} MB. Send the part that matters.`,
    );
  }
  const form = new FormData();
  for (const [name, value] of Object.entries(options)) {
    if (value !== undefined) form.append(name, value instanceof File ? value : String(value));
  }
  return form;
}
