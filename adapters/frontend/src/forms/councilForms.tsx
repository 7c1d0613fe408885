import { BookOpen, Pencil, Plus, Trash2, UserPlus } from "lucide-react";
import type { Member, Preset, Role, SeatedCouncil, View } from "../api/shapes";
import { t } from "../words/page";
import { CommandForm } from "./CommandForm";
import { Field } from "./Field";
import { showView } from "./ViewDialog";

const votingMethods = () => [
  { value: "majority", label: t("UI.voting_majority") },
  { value: "unanimous", label: t("UI.voting_unanimous") },
  { value: "weighted", label: t("UI.voting_weighted") },
  { value: "confidence", label: t("UI.voting_confidence") },
];
const usualVoting = () => ({ value: "", label: t("UI.voting_usual") });

interface Changing {
  onDone: (view: View) => void;
}

interface OfCouncil extends Changing {
  council: SeatedCouncil;
}

export function CreateCouncil({ presets, onDone }: Changing & { presets: Preset[] }) {
  const ready = presets.map(({ key, title, summary }) => ({
    value: key,
    label: t("PHRASE.labelled", { label: title, text: summary }),
  }));
  return (
    <CommandForm
      command="create"
      opener={{ icon: Plus, tone: "primary", children: t("UI.new_council") }}
      title={t("UI.new_council")}
      action={t("UI.create")}
      onDone={onDone}
    >
      <Field name="name" label={t("UI.name")} placeholder={t("UI.council_example")} required />
      <Field name="topic" label={t("UI.topic")} placeholder={t("UI.topic_example")} required />
      <Field
        name="preset"
        label={t("UI.members")}
        choices={[{ value: "", label: t("UI.no_preset") }, ...ready]}
      />
      <Field name="voting" label={t("UI.voting")} choices={[usualVoting(), ...votingMethods()]} />
    </CommandForm>
  );
}

export function EditCouncil({ council, onDone }: OfCouncil) {
  return (
    <CommandForm
      command="edit"
      given={{ council: council.id }}
      opener={{ icon: Pencil, tone: "quiet", children: t("UI.edit") }}
      title={t("UI.edit_named", { name: council.name })}
      action={t("UI.save")}
      onDone={onDone}
    >
      <Field name="name" label={t("UI.name")} defaultValue={council.name} required />
      <Field name="topic" label={t("UI.topic")} defaultValue={council.topic} required />
      <Field
        name="voting"
        label={t("UI.voting")}
        choices={votingMethods()}
        defaultValue={council.votingMethod}
      />
    </CommandForm>
  );
}

export function AddMember({ council, roles, onDone }: OfCouncil & { roles: Role[] }) {
  return (
    <CommandForm
      command="add"
      given={{ council: council.id }}
      opener={{ icon: UserPlus, tone: "quiet", children: t("UI.add_member") }}
      title={t("UI.add_to", { council: council.name })}
      action={t("UI.add")}
      onDone={onDone}
    >
      <MemberFields roles={roles} />
    </CommandForm>
  );
}

export function EditMember(props: OfCouncil & { member: Member; roles: Role[] }) {
  const { council, member, roles, onDone } = props;
  // What a field that has been emptied comes to.
  const blanks = { weight: "1", model: "default", avatar: "default" };
  return (
    <CommandForm
      command="edit"
      given={{ council: council.id, member: member.name, ...blanks }}
      opener={{
        icon: Pencil,
        tone: "quiet",
        "aria-label": t("UI.edit_named", { name: member.name }),
      }}
      title={t("UI.edit_named", { name: member.name })}
      lead={t("UI.edit_member_lead")}
      action={t("UI.save")}
      onDone={onDone}
    >
      <MemberFields member={member} roles={roles} />
    </CommandForm>
  );
}

function MemberFields({ member, roles }: { member?: Member; roles: Role[] }) {
  const choices = roles.map(({ key, title, focus }) => ({
    value: key,
    label: t("PHRASE.labelled", { label: title, text: focus }),
  }));
  return (
    <>
      <Field name="name" label={t("UI.name")} defaultValue={member?.name} required />
      {/* It is made afresh when the roles arrive, or it would stay on the first of them. */}
      <Field
        key={roles.length}
        name="role"
        label={t("UI.role")}
        choices={choices}
        defaultValue={member?.role}
      />
      <Field
        name="perspective"
        label={t("UI.perspective")}
        placeholder={t("UI.perspective_example")}
        defaultValue={member?.perspective}
        required
      />
      <div className="flex items-end gap-3">
        <Field
          name="weight"
          label={t("UI.weight")}
          type="number"
          placeholder="1"
          defaultValue={member?.weight}
        />
        <Field
          name="model"
          label={t("UI.model")}
          placeholder={t("UI.default_model")}
          defaultValue={member?.model ?? ""}
        />
      </div>
      <Field
        name="avatar"
        label={t("UI.avatar")}
        placeholder={t("UI.avatar_hint")}
        defaultValue={member?.avatar ?? ""}
      />
    </>
  );
}

export function DeleteCouncil({ council, onDone }: OfCouncil) {
  return (
    <CommandForm
      command="delete"
      given={{ council: council.id, yes: "1" }}
      opener={{ icon: Trash2, tone: "quiet", className: "ms-auto", children: t("BUTTON.delete") }}
      title={t("UI.delete_question", { name: council.name })}
      lead={t("UI.delete_council_lead")}
      action={t("BUTTON.delete")}
      onDone={onDone}
    />
  );
}

export function Learn({ onDone }: Changing) {
  return (
    <CommandForm
      command="learn"
      opener={{ icon: BookOpen, tone: "primary", children: t("UI.teach") }}
      title={t("UI.teach_title")}
      lead={t("UI.teach_lead")}
      action={t("UI.learn")}
      onDone={(view) => {
        // Its footer names the command that erases it, and this page has a button for that.
        showView({ ...view, footer: "" });
        onDone(view);
      }}
    >
      <Field name="text" label={t("UI.note_or_link")} type="paragraph" />
      <Field name="file" label={t("UI.document")} type="file" />
    </CommandForm>
  );
}
