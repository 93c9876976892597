import { useMutation } from "@tanstack/react-query";
import { Languages, LogOut, Moon, Sun } from "lucide-react";
import { answer, api, queries } from "../api/client";
import { useSession } from "../api/queries";
import logo from "../assets/logo.svg";
import { chooseLanguage, useText } from "../i18n";
import { SiteSearch } from "../search/SiteSearch";
import { IconButton } from "../ui/IconButton";
import { Link } from "./Link";
import { useLanguage, useTheme } from "./preferences";
import { usePath } from "./router";
import { jobLists } from "./urls";
import "./App.css";

const sections = [
  ["/", "home"],
  ["/jobs", "jobs"],
  ["/tags", "tags"],
  ["/unused", "unused"],
  ["/gaps", "gaps"],
  ["/playground", "playground"],
] as const;

async function signOut() {
  await answer(api.DELETE("/api/v1/session"));
  await queries.resetQueries();
}

export function TopBar({ locked }: { locked: boolean }) {
  const text = useText().nav;
  const path = usePath();
  const section = jobLists.some(([url]) => url === path) ? "/jobs" : path === "/tagged" && "/tags";
  const [theme, setTheme] = useTheme();
  const language = useLanguage();
  const signedIn = useSession().data?.required && !locked;
  const leave = useMutation({ mutationFn: signOut, meta: { failure: "signOut" } });
  const translate = useMutation({ mutationFn: chooseLanguage, meta: { failure: "language" } });
  const otherLanguage = language === "en" ? "zh-CN" : "en";

  return (
    <header className="top-bar">
      <button className="button skip" onClick={() => document.getElementById("content")?.focus()}>
        {text.skip}
      </button>
      <Link className="brand" to="/">
        <img src={logo} width={24} height={24} alt="" />
        Riverhead
      </Link>
      {!locked && (
        <nav aria-label={text.sections}>
          {sections.map(([url, name]) => (
            <Link key={url} to={url} aria-current={url === path ? "page" : url === section || undefined}>
              {text[name]}
            </Link>
          ))}
        </nav>
      )}
      <div className="top-search">{!locked && path !== "/" && <SiteSearch />}</div>
      <div className="top-tools">
        <button className="button quiet" lang={otherLanguage} onClick={() => translate.mutate(otherLanguage)}>
          <Languages size={16} />
          {text.otherLanguage}
        </button>
        <IconButton
          icon={theme === "dark" ? Sun : Moon}
          label={theme === "dark" ? text.light : text.dark}
          onClick={() => setTheme(theme === "dark" ? "light" : "dark")}
        />
        {signedIn && <IconButton icon={LogOut} label={text.signOut} onClick={() => leave.mutate()} />}
      </div>
    </header>
  );
}
