import { DecisionTableError } from "../errors.js";
import { checkedText } from "../source.js";

export const sourceText = (text: unknown, caller: string): string => checkedText(text, caller, DecisionTableError);
