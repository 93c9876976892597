import { useEffect, useMemo, useState } from "react";
import { navigate, urlWith } from "../app/router";
import { samples } from "./samples";

const pause = 180;

// Browsers refuse much longer addresses.
const longestFragment = 500_000;

// What the playground opens with where its link has no script.
let lastScript: string = samples[0].sql;

/**
 * The script as it is typed, and as it stood at the last pause. That one is kept in the URL's fragment, so that a link
 * carries it and no server or proxy logs it; one too long for that, in the tab's history.
 */
export function useScript() {
  const [script, setScript] = useState(scriptInUrl);
  const [settled, setSettled] = useState(script);

  useEffect(() => {
    lastScript = script;
    let seen = location.hash;
    function follow() {
      if (location.hash !== seen) setScript(scriptInUrl());
      seen = location.hash;
      if (!seen && script !== samples[0].sql) keep();
    }
    function keep() {
      seen = fragmentOf(script);
      history.replaceState(seen ? null : { script }, "", location.pathname + location.search + seen);
    }
    addEventListener("popstate", follow);
    const timer = setTimeout(() => {
      setSettled(script);
      if (script !== samples[0].sql || location.hash) keep();
    }, pause);
    return () => {
      removeEventListener("popstate", follow);
      clearTimeout(timer);
    };
  }, [script]);

  const linked = useMemo(() => fragmentOf(settled) !== "", [settled]);
  return { script, settled, linked, edit: setScript };
}

export function openSample({ sql, dialect }: (typeof samples)[number]) {
  navigate(urlWith("/playground", { dialect }) + fragmentOf(sql));
}

function scriptInUrl(): string {
  const linked = new URLSearchParams(location.hash.slice(1)).get("sql")?.replace(/\r\n?/g, "\n");
  return linked ?? history.state?.script ?? lastScript;
}

function fragmentOf(sql: string): string {
  const fragment = `#${new URLSearchParams({ sql })}`;
  return fragment.length > longestFragment ? "" : fragment;
}
