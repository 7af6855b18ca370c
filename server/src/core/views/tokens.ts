export type TokenCounter = (text: string) => number;

/** Every figure that comes from a TokenCounter is shown with this. */
export const TOKEN_NOTE = 'Token counts are estimates, made with the o200k vocabulary; other models count differently.';

export async function loadTokenCounter(): Promise<TokenCounter> {
  return (await import('./tokenizer.js')).countTokens;
}
