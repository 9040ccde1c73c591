import { ConfigError } from "../../errors.js";
import type { Question, Questions, State } from "../../model/types.js";
import { aboutQuestion } from "../faults.js";

const MOST_OPTIONS = 255;
const MOST_LEVELS = 10;
const MOST_TOKENS = 64 * 1024;
const MOST_TOKENS_WITH_ONE_QUESTION = 32 * 1024;

/** Refuses a request that Jev would refuse, before it is sent. */
export function checkJevLimits(provider: string, state: State, questions: Questions): void {
  const stateTokens = tokensAtLeast(state);
  let total = stateTokens;
  for (const [id, question] of Object.entries(questions)) {
    const tokens = tokensAtLeast(question);
    total += tokens;
    const fault = shapeFault(question) ?? sizeFault(stateTokens + tokens);
    if (fault) throw new ConfigError(`${aboutQuestion(provider, id)}: ${fault}`);
  }
  if (total > MOST_TOKENS) {
    throw new ConfigError(`${provider}: the request is over Jev's limit of 64k tokens; ask fewer questions at a time`);
  }
}

function shapeFault(question: Question): string | undefined {
  if (question.type === "noul") return undefined;
  const options = Object.values(question.criteria ?? {});
  const [noun, most] = question.type === "choice" ? ["options", MOST_OPTIONS] : ["levels", MOST_LEVELS];
  if (options.length === 0 || options.length > most) return `it has ${options.length} ${noun}; Jev takes 1 to ${most}`;
  const blank = question.type === "score" ? options.findIndex((level) => level === null || level === undefined) : -1;
  return blank < 0 ? undefined : `level ${blank} is null; describe every level`;
}

const sizeFault = (tokens: number): string | undefined =>
  tokens > MOST_TOKENS_WITH_ONE_QUESTION
    ? "with the state it is over Jev's limit of 32k tokens; shorten the state, as shape().truncate() does"
    : undefined;

/**
 * Jev's tokenizer is not published. This counts one token for each word, or each ten letters of a long one, which
 * errs low: a request that fits must never be refused here, and the vendor still refuses those that slip by.
 */
function tokensAtLeast(content: unknown): number {
  const text = typeof content === "string" ? content : (JSON.stringify(content) ?? "").replace(/\\./g, " ");
  const word = /[\p{L}\p{M}\p{N}]{1,10}/gu;
  let count = 0;
  while (count <= MOST_TOKENS && word.test(text)) count++;
  return count;
}
