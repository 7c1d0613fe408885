import { Drama, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Role, View } from "../api/shapes";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Markdown } from "../ui/Markdown";
import { CommandButton } from "./CommandButton";
import { CommandForm } from "./CommandForm";
import { Field } from "./Field";

const BASES = [
  { value: "analyst", label: "Analyst" },
  { value: "critic", label: "Critic" },
  { value: "optimist", label: "Optimist" },
  { value: "pessimist", label: "Pessimist" },
  { value: "domain_expert", label: "Domain expert" },
  { value: "devil_advocate", label: "Devil's advocate" },
];

/** Saves a new role, or changes the given one. A new role asks before it replaces a namesake. */
export function SaveRole({ role, onDone }: { role?: Role; onDone: () => void }) {
  const [question, setQuestion] = useState<View>();
  const confirm = question?.buttons[0];
  function finish(view: View) {
    setQuestion(view.asks ? view : undefined);
    if (!view.asks) onDone();
  }

  return (
    <>
      <CommandForm
        command="role"
        given={role && { name: role.title, yes: "1" }}
        opener={
          role
            ? { icon: Pencil, tone: "quiet", "aria-label": `Edit ${role.title}` }
            : { icon: Drama, tone: "primary", children: "New role" }
        }
        title={role ? `Edit ${role.title}` : "A role of your own"}
        lead={
          role
            ? "Every member with this role will think the new way."
            : "Once it is saved, you can give it to any member."
        }
        action="Save"
        onDone={finish}
      >
        {!role && <Field name="name" label="Name" placeholder="Data Steward" required />}
        <Field
          name="brief"
          label="How it thinks"
          type="paragraph"
          defaultValue={role?.brief}
          required
        />
        <Field name="base" label="Temperament" choices={BASES} defaultValue={role?.base} />
      </CommandForm>
      {confirm && (
        <Dialog title="Replace this role?" onClose={() => setQuestion(undefined)}>
          <Markdown text={question.text} />
          <div className="mt-4 flex flex-wrap justify-end gap-2">
            <Button onClick={() => setQuestion(undefined)}>Keep the old one</Button>
            <CommandButton
              command={confirm.command}
              options={confirm.options}
              tone="danger"
              onDone={finish}
            >
              {confirm.label}
            </CommandButton>
          </div>
        </Dialog>
      )}
    </>
  );
}

export function DeleteRole({ role, onDone }: { role: Role; onDone: () => void }) {
  return (
    <CommandForm
      command="role"
      given={{ name: role.title, delete: "1", yes: "1" }}
      opener={{ icon: Trash2, tone: "quiet", "aria-label": `Delete ${role.title}` }}
      title={`Delete ${role.title}?`}
      lead="This cannot be undone. A role that a member still has is not deleted."
      action="Delete"
      onDone={onDone}
    />
  );
}
