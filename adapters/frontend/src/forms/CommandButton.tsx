import type { Options } from "../api/request";
import { runCommand } from "../api/routes";
import type { View } from "../api/shapes";
import type { ButtonProps } from "../ui/Button";
import { TaskButton } from "../ui/TaskButton";

interface Props extends ButtonProps {
  command: string;
  options: Options;
  onDone?: (view: View) => void;
}

export function CommandButton({ command, options, onDone, ...button }: Props) {
  return <TaskButton {...button} task={() => runCommand(command, options).then(onDone)} />;
}
