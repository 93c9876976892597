import { number } from "./chinese";
import type { explore as english } from "./explore.en";

export const explore: typeof english = {
  toolbar: {
    direction: "方向",
    both: "双向",
    depth: "层数",
    all: "全部",
    detail: "粒度",
    tables: "表级",
    columns: "字段级",
    jobs: "作业",
    jobsHint: "显示写入每张表的作业",
    indirect: "间接血缘",
    indirectHint: "同时追踪只用于关联、过滤、分组、排序或开窗的字段",
    tag: "标签",
    noTag: "无",
    hide: "隐藏",
    hideExample: "tmp_*, *_bak  ↵",
    hideHint: "输入名称片段或带 * 的模式，用逗号分隔。血缘会跨过被隐藏的表。",
  },
  dates: {
    toggle: "日期",
    hint: "查看过去某一天的血缘，或标出两个日期之间的变化",
    asOf: "截至",
    since: "对比自",
    noHistory: "还没有历史记录。",
    at: (date) => `这是 ${date} 的血缘，SQL、标签和详情仍是当前的。`,
    between: (since, asOf, added, removed, changed) =>
      `从 ${since} 到${asOf ? ` ${asOf}` : "现在"}：新增 ${added} 条边，删除 ${removed} 条，变更 ${changed} 条。SQL、标签和详情仍是当前的。`,
  },
  path: {
    title: "两张表之间的路径",
    from: "起点表",
    to: "终点表",
    swap: "交换",
    choose: "在上方选择起点和终点，查看数据在两者之间的最短路径。",
    found: (n) => `最短路径共 ${number(n)} 步。`,
    reversed: (n) => `数据是反方向流动的，共 ${number(n)} 步。`,
    cycle: "数据也会反向流动，其中部分表位于同一个环路上。",
    none: "这两张表之间没有路径",
    noneAdvice: "两者互不为上下游。请换一张表，或到缺口中查看是否有作业未能解析。",
  },
};
