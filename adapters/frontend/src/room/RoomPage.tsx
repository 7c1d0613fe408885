import { useEffect } from "react";
import { enterRoom, useRoom } from "../debate/store";
import { Problem } from "../ui/Problem";
import { Room } from "./Room";

export function RoomPage({ id }: { id: string }) {
  useEffect(() => enterRoom(id), [id]);
  const heading = useRoom((room) => room.heading);
  const problem = useRoom((room) => room.problem);
  const offline = useRoom((room) => room.offline);
  const opened = useRoom((room) => room.debate.seq > 0);

  if (heading && opened && !problem) return <Room heading={heading} />;
  return (
    <main className="m-auto max-w-md space-y-4 p-5">
      <h1 className="font-serif text-3xl text-white">
        {problem ? "This debate cannot be opened" : "Opening the room…"}
      </h1>
      <Problem message={problem} />
      {offline && !problem && <p role="status">The server is not answering. Trying again…</p>}
    </main>
  );
}
