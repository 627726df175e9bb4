const BYTE_ORDER_MARK = "\uFEFF";

/** Text as a person would type it: LF line ends and no byte-order mark. */
export function asTyped(text: string): string {
  return (text.startsWith(BYTE_ORDER_MARK) ? text.slice(1) : text).replaceAll("\r\n", "\n");
}
