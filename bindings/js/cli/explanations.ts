// Lays out the explanation of each kind of policy.
import type {
  DecisionExplanation,
  Explanation,
  RuleExplanation,
  TableRuleExplanation,
  TransitionExplanation,
} from "../generated/huncho.js";
import type { AnyExplanation } from "./calls.js";
import { columns, dim, green, type Line, type Span, section } from "./output.js";

const marked = (wins: boolean, cells: string[]): Span[] => (wins ? ["*", ...cells].map(green) : [" ", ...cells]);

function clauseLines({ outcome, via, clauses }: Explanation): Line[] {
  const rows = clauses.map(({ outcome, status, why }) =>
    marked(status === "entered" || status === "held", [outcome, status, why]),
  );
  if (via === "else") rows.push(marked(true, [outcome, "else", "no clause is active"]));
  return section("Clauses", columns(rows));
}

function ruleRow({ index, annotation, status, reached, failed }: TableRuleExplanation, isTaken: boolean): Span[] {
  const why = failed ? (failed.fault ?? `${failed.input} is ${JSON.stringify(failed.value)}, not ${failed.cell}`) : "";
  const cells = marked(isTaken, [`rule ${index}`, reached ? status : "not reached", why]);
  return [...cells, dim(annotation ?? "")];
}

function tableLines({ inputs, rules }: Pick<DecisionExplanation, "inputs" | "rules">, taken: Set<unknown>): Line[] {
  const inputRows = inputs.map(({ name, expression, text, fault }) => [name, text ?? fault ?? "", dim(expression)]);
  const ruleRows = rules.map((rule) => ruleRow(rule, taken.has(rule.index)));
  return [...section("Inputs", columns(inputRows)), ...section("Rules", columns(ruleRows))];
}

const decisionLines = (decision: DecisionExplanation): Line[] => [
  ...section(`Decision ${decision.name}`, [
    `  ${JSON.stringify(decision.result)}`,
    ...decision.nulls.map((cause) => dim(`  null: ${cause}`)),
  ]),
  ...tableLines(decision, new Set(decision.taken)),
];

const firingLines = (all: readonly (RuleExplanation | TransitionExplanation)[]): Line[] =>
  columns(all.map(({ name, fires, reason, message }) => marked(fires, [name, reason, message])));

export function explanationLines(explanation: AnyExplanation): Line[] {
  if ("clauses" in explanation) return clauseLines(explanation);
  if ("inputs" in explanation) return tableLines(explanation, new Set([explanation.verdict?.matchedRuleIndex]));
  if ("decisions" in explanation) return explanation.decisions.flatMap(decisionLines);
  return [
    ...section("Regime", "message" in explanation ? [`  ${explanation.message}`] : []),
    ...section("Transitions", firingLines("transitions" in explanation ? explanation.transitions : [])),
    ...section("Rules", firingLines("rules" in explanation ? explanation.rules : [])),
  ];
}
