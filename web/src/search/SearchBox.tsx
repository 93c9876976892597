import { Search } from "lucide-react";
import { type KeyboardEvent, type Ref, useId, useState } from "react";
import { queries } from "../api/client";
import { searchQuery, useSearch } from "../api/queries";
import type { Hit, SearchKind } from "../api/types";
import { useText } from "../i18n";
import { HitList } from "./HitList";
import "./Search.css";

const firstLimit = 20;
const lastLimit = 1000;

interface Props {
  label: string;
  onPick: (hit: Hit) => void;
  /** What the box holds while nobody types in it. */
  value?: string;
  kind?: SearchKind;
  shortcut?: string;
  ref?: Ref<HTMLInputElement>;
}

export function SearchBox({ label, onPick, value = "", kind, shortcut, ref }: Props) {
  const { search: text, states, message } = useText();
  const id = useId();
  const [typed, setTyped] = useState<string>();
  const [active, setActive] = useState(0);
  const [limit, setLimit] = useState(firstLimit);
  const wanted = typed?.trim() ?? "";
  const { data, error } = useSearch(wanted, kind, limit);
  const hits = wanted ? (data?.hits ?? []) : [];

  const canGrow = data?.more && limit < lastLimit;
  const showMore = () => setLimit(Math.min(limit * 5, lastLimit));

  function pick(hit: Hit | undefined) {
    if (!hit) return;
    setTyped(undefined);
    onPick(hit);
  }

  // Enter may come before the answer to the last letter.
  async function pickActive() {
    const current = await queries.ensureQueryData(searchQuery(wanted, kind, limit)).catch(() => undefined);
    pick(current?.hits[active]);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.nativeEvent.isComposing || !wanted) return;
    const step = { ArrowDown: 1, ArrowUp: hits.length - 1 }[event.key];
    if (step === 1 && active === hits.length - 1 && canGrow) showMore();
    else if (step !== undefined) setActive((active + step) % Math.max(hits.length, 1));
    else if (event.key === "Enter") void pickActive();
    else if (event.key === "Escape") setTyped(undefined);
    else return;
    event.preventDefault();
    event.stopPropagation();
  }

  const hint = data?.loose ? text.similar(data.q) : hits.length > 0 ? text.keys : text.nothing(data?.q ?? "");
  return (
    <div className="search">
      <Search size={15} />
      <input
        ref={ref}
        role="combobox"
        aria-label={label}
        aria-expanded={hits.length > 0}
        aria-controls={id}
        aria-autocomplete="list"
        aria-activedescendant={hits.length > 0 ? `${id}-${active}` : undefined}
        placeholder={label}
        autoComplete="off"
        spellCheck={false}
        value={typed ?? value}
        onChange={(event) => {
          setTyped(event.target.value);
          setActive(0);
          setLimit(firstLimit);
        }}
        onFocus={(event) => event.target.select()}
        onBlur={() => setTyped(undefined)}
        onKeyDown={onKeyDown}
      />
      {shortcut && !typed && <kbd>{shortcut}</kbd>}
      {wanted && (data || error) && (
        <div className="search-results" data-for={data?.q}>
          <HitList id={id} hits={hits} wanted={data?.q ?? ""} active={active} onPoint={setActive} onPick={pick} />
          <p role="status">
            {error ? message(error.message) : data?.more ? text.more(hits.length) : hint}{" "}
            {canGrow && (
              <button className="link" tabIndex={-1} onMouseDown={(event) => event.preventDefault()} onClick={showMore}>
                {states.showMore}
              </button>
            )}
          </p>
        </div>
      )}
    </div>
  );
}
