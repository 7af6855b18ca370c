// The values that YAML 1.1 parsers give, in which `yes`, `1:30` and `2024-01-15` are not text.

export type Value = string | boolean | null | Typed | readonly Value[] | Mapping;

/** Python and Java print `2.0` and `2` differently, so a number keeps its kind. A date is in milliseconds. */
export class Typed {
  constructor(
    readonly kind: 'integer' | 'float' | 'date' | 'time',
    readonly amount: number,
    readonly written: string,
  ) {}

  toJSON(): string | number {
    return this.kind === 'integer' || this.kind === 'float' ? this.amount : this.written;
  }
}

/** In file order. Keys need not be text. */
export class Mapping extends Map<Value, Value> {
  /** The entries whose keys are text. */
  toJSON(): Record<string, Value> {
    return Object.fromEntries([...this].filter(([key]) => typeof key === 'string'));
  }
}

export function isList(value: unknown): value is readonly Value[] {
  return Array.isArray(value);
}

const TRUE = /^(?:yes|Yes|YES|true|True|TRUE|on|On|ON)$/;
const FALSE = /^(?:no|No|NO|false|False|FALSE|off|Off|OFF)$/;
const NULL = /^(?:~|null|Null|NULL|)$/;
const INTEGER = /^[-+]?(?:0b[01_]+|0x[\da-fA-F_]+|0[0-7_]*|[1-9][\d_]*(?::[0-5]?\d){0,9})$/;
const SPECIAL_FLOAT = /^(?:[-+]?\d[\d_]*(?::[0-5]?\d){1,9}\.[\d_]*|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN))$/;
const TIMESTAMP =
  /^(\d{4})-(?:(\d\d)-(\d\d)|(\d\d?)-(\d\d?)(?:[Tt]|[ \t]+)(\d\d?):(\d\d):(\d\d(?:\.\d*)?)(?:[ \t]*(?:Z|([-+])(\d\d?)(?::(\d\d))?))?)$/;

/** What an unquoted scalar stands for. Parsers differ in `float`, the pattern of a decimal fraction. */
export function resolvePlain(text: string, float: RegExp): Value {
  if (NULL.test(text)) return null;
  if (TRUE.test(text) || FALSE.test(text)) return TRUE.test(text);
  if (!/^[-+.\d]/.test(text)) return text;
  const sign = text.startsWith('-') ? -1 : 1;
  const digits = text.replace(/^[-+]|_/g, '');
  const inBase60 = () => digits.split(':').reduce((sum, part) => sum * 60 + Number(part), 0);
  if (INTEGER.test(text)) {
    return new Typed('integer', sign * (/^0\d/.test(digits) ? Number.parseInt(digits, 8) : inBase60()), text);
  }
  if (float.test(text) || SPECIAL_FLOAT.test(text)) {
    return new Typed('float', sign * (/inf/i.test(digits) ? Infinity : inBase60()), text);
  }
  const parts = TIMESTAMP.exec(text);
  if (!parts) return text;
  const at = (index: number) => Number(parts[index] ?? 0);
  const offset = (parts[9] === '-' ? -1 : 1) * (at(10) * 60 + at(11));
  const time = Date.UTC(at(1), at(2) + at(4) - 1, at(3) + at(5), at(6), at(7) - offset, 0, at(8) * 1000);
  return new Typed(parts[2] ? 'date' : 'time', time, text);
}
