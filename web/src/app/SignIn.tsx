import { useMutation } from "@tanstack/react-query";
import { KeyRound } from "lucide-react";
import { answer, api, ApiError, queries } from "../api/client";
import { useText } from "../i18n";
import { navigate } from "./router";
import { useTitle } from "./useTitle";

const takeFocus = (input: HTMLElement | null) => input?.focus();

export function SignIn() {
  const { signIn: text, message } = useText();
  useTitle(text.title);
  const { mutate, error, isPending } = useMutation({
    mutationFn: (token: string) => answer(api.POST("/api/v1/session", { body: { token } })),
    async onSuccess() {
      const askedFor = location.pathname === "/sign-in";
      await queries.resetQueries();
      if (askedFor) navigate("/", { replace: true });
    },
  });
  const refused = error instanceof ApiError && error.problem.status === 401;

  return (
    <form className="sign-in sheet" action={(form) => mutate(String(form.get("token")).trim())}>
      <KeyRound size={24} strokeWidth={1.5} />
      <h1>{text.title}</h1>
      <p className="muted">{text.advice}</p>
      <input
        className="input"
        ref={takeFocus}
        name="token"
        type="password"
        required
        aria-label={text.token}
        placeholder={text.token}
      />
      {error && <p role="alert">{refused ? text.refused : message(error.message)}</p>}
      <button className="button primary" disabled={isPending}>
        {text.title}
      </button>
    </form>
  );
}
