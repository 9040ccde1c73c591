import { LONE_SURROGATE } from "../values.js";
import { byteSlots } from "./slots.js";

const encoder = new TextEncoder();

/** As `encodeInto`, except that half a surrogate pair stays distinct, as it does in a file. Gives where `text` ends. */
function writeExactly(text: string, slots: Uint8Array, start: number): number {
  let at = start;
  for (const [index, part] of text.split(LONE_SURROGATE).entries()) {
    const unit = part.charCodeAt(0);
    if (index % 2 === 0) at += encoder.encodeInto(part, slots.subarray(at)).written;
    else for (const byte of [0xed, 0x80 | ((unit >> 6) & 63), 0x80 | (unit & 63)]) slots[at++] = byte;
  }
  return at;
}

/** Lays `texts` end to end in the byte slots, and gives their lengths, as the core's `Texts` has them. */
export function writeTexts(texts: readonly (string | undefined)[]): Int32Array {
  const [joined, lengths] = [texts.join(""), new Int32Array(texts.length)];
  const slots = byteSlots(3 * joined.length);
  const isAscii = encoder.encodeInto(joined, slots).written === joined.length;
  for (let index = 0, at = 0; index < texts.length; index++) {
    const text = texts[index];
    const length = text === undefined ? -1 : isAscii ? text.length : writeExactly(text, slots, at) - at;
    lengths[index] = length;
    at += Math.max(length, 0);
  }
  return lengths;
}
