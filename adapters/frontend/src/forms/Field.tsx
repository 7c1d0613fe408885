import { type ChangeEvent, useId } from "react";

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
  onChange?: (event: ChangeEvent<{ value: string } & HTMLElement>) => void;
}

export function Field({ label, type = "text", choices, ...rest }: Props) {
  const control = { id: useId(), className: "input", ...rest };
  return (
    <div className="min-w-0 flex-1">
      <label htmlFor={control.id} className="mb-1.5 block text-xs font-medium text-soft">
        {label}
      </label>
      {choices ? (
        <select {...control}>
          {choices.map(({ value, label }) => (
            <option key={value} value={value}>
              {label}
            </option>
          ))}
        </select>
      ) : type === "paragraph" ? (
        <textarea {...control} rows={3} className="input block" />
      ) : (
        <input {...control} type={type} step="any" autoComplete="off" />
      )}
    </div>
  );
}
