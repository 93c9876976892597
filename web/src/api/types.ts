import type { components, paths } from "./schema";

type Schemas = components["schemas"];

export type AccountedFile = Schemas["AccountedFile"];
export type Affected = Schemas["Affected"];
export type Assessment = Schemas["Assessment"];
export type Call = Schemas["Call"];
export type Column = Schemas["Column"];
export type ColumnEdge = Schemas["ColumnEdge"];
export type Doubt = Schemas["Doubt"];
export type Edge = Schemas["Edge"];
export type EdgeStep = Schemas["EdgeStep"];
export type Flow = Schemas["Flow"];
export type Gap = Schemas["Gap"];
export type GapGroup = Schemas["GapGroup"];
export type Hit = Schemas["Hit"];
export type Job = Schemas["StoredJob"];
export type JobHead = Schemas["JobHead"];
export type Lineage = Schemas["Lineage"];
export type Overview = Schemas["Overview"];
export type Parsed = Schemas["Parsed"];
export type Problem = Schemas["Problem"];
export type Step = Schemas["Step"];
export type StepRef = Schemas["StepRef"];
export type Summary = Schemas["Summary"];
export type Table = Schemas["Table"];
export type View = Schemas["View"];
export type ViewLink = Schemas["ViewLink"];
export type Usage = Schemas["Usage"];

export type FilesQuery = paths["/api/v1/files"]["get"]["parameters"]["query"];
export type ImpactQuery = paths["/api/v1/impact"]["get"]["parameters"]["query"];
export type WalkQuery = paths["/api/v1/upstream"]["get"]["parameters"]["query"];
export type SearchKind = NonNullable<paths["/api/v1/search"]["get"]["parameters"]["query"]>["kind"];
