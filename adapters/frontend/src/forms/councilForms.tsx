import { BookOpen, Pencil, Plus, Trash2, UserPlus } from "lucide-react";
import type { Member, Preset, Role, SeatedCouncil, View } from "../api/shapes";
import { CommandForm } from "./CommandForm";
import { Field } from "./Field";
import { showView } from "./ViewDialog";

const VOTING = [
  { value: "majority", label: "Majority: the larger side" },
  { value: "unanimous", label: "Unanimous: all who do not abstain" },
  { value: "weighted", label: "Weighted: the heavier side" },
  { value: "confidence", label: "Confidence: weight, and how sure each is" },
];
const USUAL_VOTING = { value: "", label: "The usual: majority, or confidence with a preset" };

interface Changing {
  onDone: (view: View) => void;
}

interface OfCouncil extends Changing {
  council: SeatedCouncil;
}

export function CreateCouncil({ presets, onDone }: Changing & { presets: Preset[] }) {
  const ready = presets.map(({ key, title, summary }) => ({
    value: key,
    label: `${title}: ${summary}`,
  }));
  return (
    <CommandForm
      command="create"
      opener={{ icon: Plus, tone: "primary", children: "New council" }}
      title="New council"
      action="Create"
      onDone={onDone}
    >
      <Field name="name" label="Name" placeholder="Review Board" required />
      <Field name="topic" label="What it decides about" placeholder="System design" required />
      <Field name="preset" label="Members" choices={[{ value: "", label: "None yet" }, ...ready]} />
      <Field name="voting" label="Voting" choices={[USUAL_VOTING, ...VOTING]} />
    </CommandForm>
  );
}

export function EditCouncil({ council, onDone }: OfCouncil) {
  return (
    <CommandForm
      command="edit"
      given={{ council: council.id }}
      opener={{ icon: Pencil, tone: "quiet", children: "Edit" }}
      title={`Edit ${council.name}`}
      action="Save"
      onDone={onDone}
    >
      <Field name="name" label="Name" defaultValue={council.name} required />
      <Field name="topic" label="What it decides about" defaultValue={council.topic} required />
      <Field name="voting" label="Voting" choices={VOTING} defaultValue={council.votingMethod} />
    </CommandForm>
  );
}

export function AddMember({ council, roles, onDone }: OfCouncil & { roles: Role[] }) {
  return (
    <CommandForm
      command="add"
      given={{ council: council.id }}
      opener={{ icon: UserPlus, tone: "quiet", children: "Add a member" }}
      title={`Add to ${council.name}`}
      action="Add"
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
      opener={{ icon: Pencil, tone: "quiet", "aria-label": `Edit ${member.name}` }}
      title={`Edit ${member.name}`}
      lead="It keeps its place, its colour and its record."
      action="Save"
      onDone={onDone}
    >
      <MemberFields member={member} roles={roles} />
    </CommandForm>
  );
}

function MemberFields({ member, roles }: { member?: Member; roles: Role[] }) {
  const choices = roles.map(({ key, title, focus }) => ({
    value: key,
    label: `${title}: ${focus}`,
  }));
  return (
    <>
      <Field name="name" label="Name" defaultValue={member?.name} required />
      {/* It is made afresh when the roles arrive, or it would stay on the first of them. */}
      <Field
        key={roles.length}
        name="role"
        label="Role"
        choices={choices}
        defaultValue={member?.role}
      />
      <Field
        name="perspective"
        label="What it looks at"
        placeholder="Cost"
        defaultValue={member?.perspective}
        required
      />
      <div className="flex items-end gap-3">
        <Field
          name="weight"
          label="Weight of its vote"
          type="number"
          placeholder="1"
          defaultValue={member?.weight}
        />
        <Field
          name="model"
          label="Its own model"
          placeholder="The default"
          defaultValue={member?.model ?? ""}
        />
      </div>
      <Field
        name="avatar"
        label="Its avatar in chat"
        placeholder="An emoji, or a picture's address"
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
      opener={{ icon: Trash2, tone: "quiet", className: "ms-auto", children: "Delete" }}
      title={`Delete ${council.name}?`}
      lead="Its members go with it. Its debates stay."
      action="Delete"
      onDone={onDone}
    />
  );
}

export function Learn({ onDone }: Changing) {
  return (
    <CommandForm
      command="learn"
      opener={{ icon: BookOpen, tone: "primary", children: "Teach" }}
      title="Teach every council here"
      lead="Future debates can draw on a document, a link or a note."
      action="Learn it"
      onDone={(view) => {
        // Its footer names the command that erases it, and this page has a button for that.
        showView({ ...view, footer: "" });
        onDone(view);
      }}
    >
      <Field name="text" label="A note, or a link" type="paragraph" />
      <Field name="file" label="A document" type="file" />
    </CommandForm>
  );
}
