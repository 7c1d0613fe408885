import { BookOpen, Drama, Plus, Trash2, UserPlus } from "lucide-react";
import type { Preset, Role, SeatedCouncil } from "../api/shapes";
import { CommandForm } from "./CommandForm";
import { Field } from "./Field";
import { showView } from "./ViewDialog";

const VOTING = [
  { value: "", label: "The usual: majority, or confidence with a preset" },
  { value: "majority", label: "Majority: the larger side" },
  { value: "unanimous", label: "Unanimous: all who do not abstain" },
  { value: "weighted", label: "Weighted: the heavier side" },
  { value: "confidence", label: "Confidence: weight, and how sure each is" },
];

const BASES = [
  { value: "analyst", label: "Analyst" },
  { value: "critic", label: "Critic" },
  { value: "optimist", label: "Optimist" },
  { value: "pessimist", label: "Pessimist" },
  { value: "domain_expert", label: "Domain expert" },
  { value: "devil_advocate", label: "Devil's advocate" },
];

interface Changing {
  onDone: () => void;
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
      <Field name="voting" label="Voting" choices={VOTING} />
    </CommandForm>
  );
}

export function AddMember({
  council,
  roles,
  onDone,
}: Changing & { council: SeatedCouncil; roles: Role[] }) {
  return (
    <CommandForm
      command="add"
      given={{ council: council.id }}
      opener={{ icon: UserPlus, tone: "quiet", children: "Add a member" }}
      title={`Add to ${council.name}`}
      action="Add"
      onDone={onDone}
    >
      <Field name="name" label="Name" required />
      <Field
        name="role"
        label="Role"
        choices={roles.map(({ key, title, focus }) => ({
          value: key,
          label: `${title}: ${focus}`,
        }))}
      />
      <Field name="perspective" label="What it looks at" placeholder="Cost" required />
      <div className="flex gap-3">
        <Field name="weight" label="Weight of its vote" type="number" placeholder="1" />
        <Field name="model" label="Its own model" placeholder="The default" />
      </div>
    </CommandForm>
  );
}

export function DeleteCouncil({ council, onDone }: Changing & { council: SeatedCouncil }) {
  return (
    <CommandForm
      command="delete"
      given={{ council: council.id, yes: "1" }}
      opener={{ icon: Trash2, tone: "quiet", className: "ml-auto", children: "Delete" }}
      title={`Delete ${council.name}?`}
      lead="Its members go with it. Its debates stay."
      action="Delete"
      onDone={onDone}
    />
  );
}

export function SaveRole({ onDone }: Changing) {
  return (
    <CommandForm
      command="role"
      opener={{ icon: Drama, children: "New role" }}
      title="A role of your own"
      lead="Once it is saved, you can give it to any member."
      action="Save"
      onDone={onDone}
    >
      <Field name="name" label="Name" placeholder="Data Steward" required />
      <Field name="brief" label="How it thinks" type="paragraph" required />
      <Field name="base" label="Temperament" choices={BASES} />
    </CommandForm>
  );
}

export function Learn() {
  return (
    <CommandForm
      command="learn"
      opener={{ icon: BookOpen, children: "Teach" }}
      title="Teach every council here"
      lead="Future debates can draw on a document, a link or a note."
      action="Learn it"
      onDone={showView}
    >
      <Field name="text" label="A note, or a link" type="paragraph" />
      <Field name="file" label="A document" type="file" />
    </CommandForm>
  );
}
