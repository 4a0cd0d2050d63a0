/** Searching the library, and what its reviews say about one player. */

import type { Entry, Lesson } from '../../../shared/src/library';

export interface Habit {
  motif: string;
  missed: number;
  allowed: number;
  lessons: Lesson[];
}

/** Newest first. Every word must be in a name, the event, the opening, the date or the result. */
export function search(entries: Entry[], query: string): Entry[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const matches = ({ white, black, event, opening, date, result }: Entry): boolean => {
    const text = `${white} ${black} ${event} ${opening} ${date} ${result}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  return words.length === 0 ? entries : entries.filter(matches);
}

export function newestFirst(entries: Entry[]): Entry[] {
  return [...entries].sort((a, b) =>
    a.date === b.date ? b.added - a.added : a.date < b.date ? 1 : -1,
  );
}

/** The names in reviewed games, the commonest first. */
export function reviewedPlayers(entries: Entry[]): string[] {
  const counts = new Map<string, number>();
  for (const { white, black, lessons } of entries) {
    for (const name of lessons ? [white, black] : []) counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  const people = [...counts].filter(([name]) => !/^Gerenuk| computer$/.test(name));
  return people.sort((a, b) => b[1] - a[1]).map(([name]) => name);
}

/** The commonest first. */
export function habitsOf(entries: Entry[], player: string): Habit[] {
  const habits = new Map<string, Habit>();
  for (const entry of entries) {
    for (const lesson of entry.lessons?.filter(({ side }) => entry[side] === player) ?? []) {
      const habit = habits.get(lesson.motif) ?? {
        motif: lesson.motif,
        missed: 0,
        allowed: 0,
        lessons: [],
      };
      habit[lesson.isMissed ? 'missed' : 'allowed']++;
      habit.lessons.push(lesson);
      habits.set(lesson.motif, habit);
    }
  }
  return [...habits.values()].sort((a, b) => b.lessons.length - a.lessons.length);
}
