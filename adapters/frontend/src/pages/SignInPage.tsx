import { Field } from "../forms/Field";
import { signIn } from "../session/links";
import { useTokens } from "../session/tokens";
import { Button } from "../ui/Button";
import { Logo } from "../ui/Logo";
import { Problem } from "../ui/Problem";
import { WithCode } from "../ui/WithCode";
import { t } from "../words/page";

export function SignInPage() {
  const refusal = useTokens((tokens) => tokens.refusal);
  return (
    <main className="mx-auto flex min-h-dvh max-w-md flex-col justify-center gap-5 p-5">
      <title>{`${t("UI.sign_in")} · Council`}</title>
      <Logo />
      <h1 className="font-serif text-4xl tracking-tight text-white">{t("UI.needs_token")}</h1>
      <Problem message={refusal} />
      <ul className="list-disc space-y-2 ps-5 leading-relaxed text-soft">
        <li>
          <WithCode text={t("UI.sign_in_as_operator")} />
        </li>
        <li>{t("UI.sign_in_from_chat")}</li>
      </ul>
      <form className="flex items-end gap-2" action={(form) => signIn(`${form.get("token")}`)}>
        <Field name="token" label={t("UI.token_or_link")} type="password" required />
        <Button type="submit" tone="primary" className="min-h-10 px-4">
          {t("UI.sign_in")}
        </Button>
      </form>
    </main>
  );
}
