import type { playground as english } from "./playground.en";

const some = (names: string[]) => names.slice(0, 2).join("、") + (names.length > 2 ? ` 等 ${names.length} 张表` : "");

export const playground: typeof english = {
  playground: {
    editor: "SQL",
    placeholder: "粘贴或输入 SQL",
    dialect: "方言",
    automatic: "自动识别",
    schemas: "使用已有表结构",
    schemasHint: "SQL 中没有建表语句的表，使用已导入的表结构",
    samples: "示例",
    sample: {
      hive: "CTE、聚合与视图",
      spark: "从临时视图 MERGE",
      flink: "Kafka 主题上的滚动窗口",
      odps: "一次扫描，多路插入",
      trino: "UNNEST 与窗口函数",
    },
    tooLong: "文本太长，链接无法携带，它只保留在当前标签页中。",
    notStored: "这里的内容不会被保存",
    nothing: "还没有血缘",
    nothingAdvice: "输入一条读取表的语句，例如 SELECT 或 INSERT，或者选一个示例。",
  },
  parts: {
    toggle: "内部结构",
    hint: "画出 CTE、子查询、临时表和变量",
    closed: (names) => `无法还原写入 ${some(names)} 的中间过程，只画出了折叠后的血缘。`,
    skipping: (names) => `写入 ${some(names)} 的部分血缘是折叠后画出的。`,
    gaps: (n) => `这个作业有 ${n} 处缺口，可能缺少部分血缘。`,
    seeGaps: "查看原因",
    step: "步骤",
    allSteps: "全部",
    noSteps: "这个作业不写入任何表",
    noStepsAdvice: "作业页面列出了它读取和声明的内容。",
    statements: "语句",
  },
};
