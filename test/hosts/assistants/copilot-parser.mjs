// Reads files as VS Code's prompt service does, with its own decoder and header parser.
import { readFileSync } from 'node:fs';

export default async function parse({ sources, paths }) {
  const { VSBuffer } = await import(`${sources}/base/common/buffer.js`);
  const { URI } = await import(`${sources}/base/common/uri.js`);
  const { PromptFileParser } = await import(
    `${sources}/workbench/contrib/chat/common/promptSyntax/promptFileParser.js`
  );
  return paths.map((path) => {
    const { header } = new PromptFileParser().parse(URI.file(path), VSBuffer.wrap(readFileSync(path)).toString());
    return { description: header?.description ?? '', isDisabled: header?.disableModelInvocation === true };
  });
}
