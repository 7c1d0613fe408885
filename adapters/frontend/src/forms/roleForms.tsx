import { Drama, Pencil, Trash2 } from "lucide-react";
import { useState } from "react";
import type { Role, View } from "../api/shapes";
import { Button } from "../ui/Button";
import { Dialog } from "../ui/Dialog";
import { Markdown } from "../ui/Markdown";
import { t } from "../words/page";
import { CommandButton } from "./CommandButton";
import { CommandForm } from "./CommandForm";
import { Field } from "./Field";

interface Saving {
  role?: Role;
  /** The library, in which each base is a role too. */
  roles: Role[];
  onDone: () => void;
}

/** Saves a new role, or changes the given one. A new role asks before it replaces a namesake. */
export function SaveRole({ role, roles, onDone }: Saving) {
  const bases = roles
    .filter(({ key, base }) => key === base)
    .map(({ key, title }) => ({ value: key, label: title }));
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
            ? {
                icon: Pencil,
                tone: "quiet",
                "aria-label": t("UI.edit_named", { name: role.title }),
              }
            : { icon: Drama, tone: "primary", children: t("UI.new_role") }
        }
        title={role ? t("UI.edit_named", { name: role.title }) : t("UI.own_role")}
        lead={role ? t("UI.edit_role_lead") : t("UI.new_role_lead")}
        action={t("UI.save")}
        onDone={finish}
      >
        {!role && (
          <Field name="name" label={t("UI.name")} placeholder={t("UI.role_example")} required />
        )}
        <Field
          name="brief"
          label={t("UI.role_brief")}
          type="paragraph"
          defaultValue={role?.brief}
          required
        />
        <Field
          key={bases.length}
          name="base"
          label={t("UI.role_base")}
          choices={bases}
          defaultValue={role?.base}
        />
      </CommandForm>
      {confirm && (
        <Dialog title={t("UI.replace_role")} onClose={() => setQuestion(undefined)}>
          <Markdown text={question.text} />
          <div className="mt-4 flex flex-wrap justify-end gap-2">
            <Button onClick={() => setQuestion(undefined)}>{t("UI.keep_role")}</Button>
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
      opener={{
        icon: Trash2,
        tone: "quiet",
        "aria-label": t("UI.delete_named", { name: role.title }),
      }}
      title={t("UI.delete_question", { name: role.title })}
      lead={t("UI.delete_role_lead")}
      action={t("BUTTON.delete")}
      onDone={onDone}
    />
  );
}
