import { dropToken, tokenFor, useTokens } from "../session/tokens";
import { t } from "../words/page";
import { noteAnswer, noteSilence } from "./connection";

export type Options = Record<string, string | boolean | File | File[] | undefined>;

/** The server answered, and said no. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string;

  constructor(status: number, message: string, code = "") {
    super(message);
    this.status = status;
    this.code = code;
  }
}

/** The server, or its storage, did not answer. That passes by itself. */
export class Unreachable extends Error {
  constructor(message = t("UI.unreachable")) {
    super(message);
  }
}

interface Asking {
  /** With these it is a POST. */
  options?: Options;
  debate?: string;
  token?: string;
}

const MAX_FILE_MB = 25;
const MAX_FILES = 10;

/** With it, the server words its answers for this page, and allows for browsing. */
const AS_THE_ROOM = { "Council-Client": "room" };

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
    headers: {
      ...AS_THE_ROOM,
      Authorization: `Bearer ${token}`,
      ...(sent && { "Idempotency-Key": key }),
    },
    ...sent,
  }).catch(() => {
    noteSilence();
    throw new Unreachable();
  });
  // After a proxy's 502 or 504, the server may still have acted.
  if (response.status < 500) {
    unanswered.delete(content);
    noteAnswer();
  }
  if (response.ok) return response;

  // A proxy's own error page is not JSON.
  const { error: code, message } = await response.json().catch(() => ({}));
  if (code === "STORAGE_UNAVAILABLE" || (!code && response.status > 500)) {
    noteSilence();
    throw new Unreachable(message);
  }
  if (response.status === 401) dropToken(token, message);
  const said = message ?? t("UI.odd_status", { status: response.status });
  throw new Refusal(response.status, said, code);
}

export const json = async <T>(path: string, asking?: Asking): Promise<T> =>
  (await request(path, asking)).json();

function bodyOf({ file = [], ...fields }: Options): BodyInit {
  const files = [file].flat().filter((each) => each instanceof File);
  if (files.length === 0) return new Blob([JSON.stringify(fields)], { type: "application/json" });
  requireSendable(files);
  const form = new FormData();
  for (const [name, value] of Object.entries(fields)) {
    if (value !== undefined) form.append(name, String(value));
  }
  for (const each of files) form.append("file", each);
  return form;
}

/** The server refuses these too, but a browser that is still sending sees only a broken connection. */
function requireSendable(files: File[]) {
  const limit = MAX_FILE_MB * 2 ** 20;
  const large = files.find(({ size }) => size > limit);
  if (large) {
    throw new Error(t("UI.file_too_large", { name: large.name, megabytes: MAX_FILE_MB }));
  }
  if (files.length > MAX_FILES) {
    throw new Error(t("UI.too_many_files", { most: MAX_FILES }));
  }
  if (files.reduce((sum, { size }) => sum + size, 0) > limit) {
    throw new Error(t("UI.files_too_large", { megabytes: MAX_FILE_MB }));
  }
}
