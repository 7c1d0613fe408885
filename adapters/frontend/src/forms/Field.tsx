import { type ChangeEvent, createContext, use, useId } from "react";
import { attach, readDraft, writeDraft } from "../session/drafts";
import { Attachments } from "./Attachments";

export interface Choice {
  value: string;
  label: string;
}

interface Props {
  label: string;
  name?: string;
  /** An input's type, or "paragraph". */
  type?: "text" | "password" | "search" | "number" | "file" | "paragraph";
  choices?: Choice[];
  required?: boolean;
  placeholder?: string;
  value?: string;
  defaultValue?: string | number;
  onChange?: (event: ChangeEvent<{ value: string } & HTMLElement>) => void;
}

/** The start of the keys under which a form keeps what is typed in its fields. */
export const FormDraft = createContext<string | undefined>(undefined);

export function Field({ label, type = "text", choices, ...rest }: Props) {
  const form = use(FormDraft);
  const control = { id: useId(), className: "input", ...rest };
  const key = form && rest.name && rest.value === undefined ? form + rest.name : undefined;
  if (key && type !== "file") {
    control.defaultValue = readDraft(key) ?? rest.defaultValue;
    control.onChange = (event) => {
      writeDraft(key, event.target.value);
      rest.onChange?.(event);
    };
  }
  return (
    <div className="min-w-0 flex-1">
      <label htmlFor={control.id} className="mb-1.5 block text-xs font-medium text-soft">
        {label}
      </label>
      {choices ? (
        <select {...control}>
          {choices.map(({ value, label }) => (
            <option key={value} value={value} dir="auto">
              {label}
            </option>
          ))}
        </select>
      ) : type === "paragraph" ? (
        <textarea {...control} rows={3} dir="auto" className="input block" />
      ) : type === "file" && key ? (
        <Files id={control.id} draftKey={key} />
      ) : (
        <input {...control} type={type} step="any" autoComplete="off" dir="auto" />
      )}
    </div>
  );
}

function Files({ id, draftKey }: { id: string; draftKey: string }) {
  return (
    <>
      <input
        id={id}
        type="file"
        multiple
        // The list below names the files, so the browser's "No file chosen" would be untrue.
        className="input text-transparent!"
        onChange={({ target }) => {
          attach(draftKey, target.files ?? []);
          target.value = "";
        }}
      />
      <Attachments draftKey={draftKey} />
    </>
  );
}
