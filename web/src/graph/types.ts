import type { components } from "../api/schema";

type Schemas = components["schemas"];

export type InsideStatement = Schemas["InsideStatement"];
export type InsideView = Schemas["InsideView"];
export type Part = Schemas["Part"];
export type Routine = Schemas["ViewRoutine"];
export type ServedTrail = Schemas["Trail"];
export type TagMark = Schemas["TagMark"];
