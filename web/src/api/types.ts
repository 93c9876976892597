import type { components, operations } from "./schema";

type Schemas = components["schemas"];

export type AccountedFile = Schemas["AccountedFile"];
export type Affected = Schemas["Affected"];
export type Assessment = Schemas["Assessment"];
export type Call = Schemas["Call"];
export type Choice = Schemas["Choice"];
export type Column = Schemas["Column"];
export type ColumnEdge = Schemas["ColumnEdge"];
export type Doubt = Schemas["Doubt"];
export type Edge = Schemas["Edge"];
export type EdgeStep = Schemas["EdgeStep"];
export type Flow = Schemas["Flow"];
export type FunctionUse = Schemas["FunctionUse"];
export type Gap = Schemas["Gap"];
export type GapGroup = Schemas["GapGroup"];
export type Hit = Schemas["Hit"];
export type Job = Schemas["StoredJob"];
export type JobHead = Schemas["JobHead"];
export type Lineage = Schemas["Lineage"];
export type Overview = Schemas["Overview"];
export type Parsed = Schemas["Parsed"];
export type Problem = Schemas["Problem"];
export type Place = Schemas["Place"];
export type RunOrder = Schemas["RunOrder"];
export type Step = Schemas["Step"];
export type StepRef = Schemas["StepRef"];
export type Table = Schemas["Table"];
export type TaskAccess = Schemas["TaskAccess"];
export type Unused = Schemas["Unused"];
export type UnusedTable = Schemas["UnusedTable"];
export type Uploaded = Schemas["Uploaded"];
export type View = Schemas["View"];
export type ViewLink = Schemas["ViewLink"];
export type Usage = Schemas["Usage"];

/** The query parameters of the operation with this ID. */
export type QueryOf<ID extends keyof operations> = NonNullable<operations[ID]["parameters"]["query"]>;
export type SearchKind = QueryOf<"search">["kind"];
