import { diff, loadDmn, loadTable, type TableDefinition, type TableVerdict } from "huncho-wasm";
import { exactly } from "./exactly.js";

interface Parcel {
  kg: number;
}

const typed = loadTable<Parcel, { fee: "waived" | "flat" }>("");
exactly<"waived" | "flat">()(typed.evaluate({ kg: 1 }).outputs.fee);
exactly<"waived" | "flat" | undefined>()(typed.explain({ kg: 1 }).verdict?.outputs.fee);
exactly<number | null>()(typed.evaluate({ kg: 1 }).matchedRuleIndex);
// @ts-expect-error a fact is missing
typed.evaluate({});
// @ts-expect-error there is no such output
typed.evaluate({ kg: 1 }).outputs.price;

declare const parcel: Parcel;
const plain = loadTable("");
exactly<unknown>()(plain.evaluate(parcel).outputs.fee);
plain.evaluate(parcel) satisfies TableVerdict;
plain satisfies TableDefinition;
// @ts-expect-error facts are an object
plain.evaluate(5);

exactly<string>()(
  plain
    .check({ ignoreDefault: true })
    .findings.map((finding) => finding.message)
    .join(),
);
exactly<boolean>()(diff(typed, plain, { budget: 10 }).mistyped.complete);
// @ts-expect-error only tables can be compared
diff(plain, loadDmn(""));
exactly<unknown>()(loadDmn("").evaluate("Fee", parcel));
