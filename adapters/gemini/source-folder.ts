// A session records only the SHA-256 of its working folder.

import { hash } from 'node:crypto';
import { basename, dirname, join, sep } from 'node:path';
import { UNKNOWN_FOLDER } from '../../src/core/adapter.js';
import { asList, asObject, asString, type Json } from '../../src/core/json.js';
import { readObject, readText } from '../../src/core/system/files.js';

const ABSOLUTE_PATH = /^(?:\/|[a-zA-Z]:[/\\]).{0,1000}$/;

export function findProjectRoot(transcript: string, projectHash: string, messages: Json[]): string {
  const project = transcript.slice(0, transcript.lastIndexOf(`${sep}chats${sep}`));
  const marked = readText(join(project, '.project_root')).trim();
  if (marked) return marked;

  const home = dirname(dirname(project));
  const registered = Object.entries(asObject(readObject(join(home, 'projects.json')).projects));
  const named = registered.find(([, name]) => name === basename(project));
  if (named) return named[0];

  // Older clients leave only the hash, so look for a known folder whose path has that hash.
  const trusted = Object.keys(readObject(join(home, 'trustedFolders.json')));
  const guesses = new Set([...registered.map(([path]) => path), ...trusted, ...pathsIn(messages)].flatMap(withParents));
  const wanted = projectHash || basename(project);
  return (
    [...guesses].find((path) => hash('sha256', path) === wanted) ?? UNKNOWN_FOLDER + basename(project).slice(0, 32)
  );
}

function pathsIn(messages: Json[]): string[] {
  return messages
    .flatMap((message) => asList(message.toolCalls))
    .flatMap((call) => Object.values(asObject(asObject(call).args)).map(asString))
    .filter((value) => ABSOLUTE_PATH.test(value));
}

function withParents(path: string): string[] {
  return [path, ...[...path.matchAll(/[/\\]/g)].map((match) => path.slice(0, match.index))];
}
