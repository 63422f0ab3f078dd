/** The line that ends a delivery, by which it can be found in a host's record of the conversation. */
export function receiptLine(receipt: string): string {
  return `\n(Khala delivery ${receipt})`;
}

export function receiptsIn(text: string): string[] {
  return Array.from(text.matchAll(/\(Khala delivery (\w{8})\)/g), ([, receipt = ""]) => receipt);
}
