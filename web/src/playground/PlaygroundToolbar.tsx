import { BookOpen, Database, ShieldCheck } from "lucide-react";
import { useDialects } from "../api/queries";
import { update } from "../app/router";
import { useText } from "../i18n";
import { Select, Toggle } from "../ui/Controls";
import { Popover } from "../ui/Popover";
import { InsideControls } from "./InsideControls";
import { samples } from "./samples";
import { openSample } from "./useScript";

const brands: Record<string, string> = {
  odps: "MaxCompute",
  mysql: "MySQL",
  postgres: "PostgreSQL",
  starrocks: "StarRocks",
  bigquery: "BigQuery",
  clickhouse: "ClickHouse",
  duckdb: "DuckDB",
  sqlserver: "SQL Server",
};
const brand = (dialect: string) => brands[dialect] ?? dialect.charAt(0).toUpperCase() + dialect.slice(1);

interface Props {
  dialect?: string;
  detected?: string;
  stored: boolean;
}

export function PlaygroundToolbar({ dialect, detected, stored }: Props) {
  const text = useText().playground;
  const dialects = useDialects().data?.dialects ?? [];
  const automatic = !dialect && detected ? `${text.automatic} (${brand(detected)})` : text.automatic;
  return (
    <div className="bar playground-bar">
      <Popover icon={BookOpen} label={text.samples} className="menu">
        {samples.map((sample) => (
          <button key={sample.dialect} onClick={() => openSample(sample)}>
            <b>{brand(sample.dialect)}</b>
            <span>{text.sample[sample.dialect]}</span>
          </button>
        ))}
      </Popover>
      <Select
        label={text.dialect}
        value={dialect ?? ""}
        options={[["", automatic], ...dialects.map((name) => [name, brand(name)] as const)]}
        onChange={(name) => update({ dialect: name || undefined })}
      />
      <Toggle
        icon={Database}
        label={text.schemas}
        hint={text.schemasHint}
        on={stored}
        onChange={(on) => update({ stored: on })}
      />
      <span className="divider" />
      <InsideControls />
      <span className="field push">
        <ShieldCheck size={14} />
        {text.notStored}
      </span>
    </div>
  );
}
