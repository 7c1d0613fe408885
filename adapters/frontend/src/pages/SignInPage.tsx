import { Field } from "../forms/Field";
import { signIn } from "../session/links";
import { useTokens } from "../session/tokens";
import { Button } from "../ui/Button";
import { Logo } from "../ui/Logo";
import { Problem } from "../ui/Problem";

export function SignInPage() {
  const refusal = useTokens((tokens) => tokens.refusal);
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col justify-center gap-5 p-5">
      <title>Sign in · Council</title>
      <Logo />
      <h1 className="font-serif text-4xl tracking-tight text-white">This room needs a token</h1>
      <Problem message={refusal} />
      <ul className="list-disc space-y-2 ps-5 leading-relaxed text-soft">
        <li>
          If you run this server, open the link that <code>council serve</code> printed, or run{" "}
          <code>council token</code> and paste what it prints.
        </li>
        <li>If you came from Discord or Slack, open the link on the debate's card.</li>
      </ul>
      <form className="flex items-end gap-2" action={(form) => signIn(`${form.get("token")}`)}>
        <Field name="token" label="Token or link" type="password" required />
        <Button type="submit" tone="primary" className="min-h-10 px-4">
          Sign in
        </Button>
      </form>
    </main>
  );
}
