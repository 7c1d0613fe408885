import { useAgents } from "../debate/store";
import { Dot } from "../ui/Dot";

export function Name({ id }: { id: string }) {
  const { nameOf, colourOf } = useAgents();
  return (
    <span className="font-semibold text-white">
      <Dot colour={colourOf(id)} /> {nameOf(id)}
    </span>
  );
}
