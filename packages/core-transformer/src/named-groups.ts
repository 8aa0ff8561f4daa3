/** Programs and files take one flat set of names. These two put several sets into one, as `group/name`, and back. */
export function joinGroups<Value>(groups: Record<string, Record<string, Value>>): Record<string, Value> {
  return Object.fromEntries(
    Object.entries(groups).flatMap(([group, values]) =>
      Object.entries(values).map(([name, value]) => [`${group}/${name}`, value]),
    ),
  );
}

export function takeGroup<Value>(joined: Record<string, Value>, group: string): Record<string, Value> {
  const members = Object.entries(joined).filter(([name]) => name.startsWith(`${group}/`));
  return Object.fromEntries(members.map(([name, value]) => [name.slice(group.length + 1), value]));
}
