// The pieces that the cues are made of, as sources of regular expressions.
import { anyOf } from "./pattern";

export const WE = "(?:i|we)";
/** "I are" is what is left of "Sam and I are". */
export const WE_ARE = "(?:i am|(?:i|we) are)";
/** People drop the subject: "going with the blue one". */
export const WE_HAVE = `(?:${WE} (?:have )?)?`;
/** "We talked it over and", but not "My brother thought about it and". */
export const WE_THEN = `(?:${WE}|\\w{2,}ed|went|spoke|slept|thought|did) .{1,60} and (?:have )?`;
export const WE_WILL = `(?:${WE} (?:will|shall)|${WE_ARE} going to|let's)`;
export const WE_MUST = `(?:${WE} )?(?:need to|have to|(?:have )?got to|must|(?:had|would) better)`;
export const NUMBER = `(?:[$£€]?\\d|${anyOf("one, two, three, four, five, six, seven, eight, nine, ten, twelve, an hour, half an")}\\b)`;
export const DAY = "(?:mon|tues|wednes|thurs|fri|satur|sun)day";
export const MONTH = "(?:jan|feb|march|april|may|june|july|aug|sep|oct|nov|dec)";
export const SOON = `(?:today|tonight|tomorrow|first thing|asap|(?:on|by|before|this|next) ${DAY}|(?:this|next|the) (?:week|weekend|morning|afternoon|evening))`;

export const ERRAND =
  anyOf(`call, ring, phone, e-?mail, text, message, contact, ask, tell, send, post, book, order, schedule,
  check, confirm, renew, apply, register, submit, file, fill, sign, print, scan, measure, draft, write, finish, fix, sort,
  chase, follow up, look up, look into, pick up, drop off, talk to, speak to, reach out, set up, arrange, cancel, return,
  request, prepare, update, upload, compare, pack, clean, review, get (?:a |some |\\w+ )?quotes?`);
export const WORK =
  anyOf(`build, implement, add, update, fix, refactor, run, write, create, migrate, deploy, set up, remove,
  rename, test, document, go through, wire up`);
/** Thinking and talking, which the chat itself sees to. */
const IDLE = anyOf(`know, learn (?:more|about), understand, hear, think, have a (?:think|look), take a look, see, say,
  admit, be, try (?:that|it|this), give (?:it|that|this), keep (?:that|this|it) in mind, bear, let you, get back, come back,
  ask you, ask about, tell you, talk about, discuss, compare, review, check, consider, decide, sleep on, mull, wait and see, move on, continue,
  start (?:with|by|over), begin, assume, explore, look at, find out, figure out (?:why|what|how), focus on, thank, clarify,
  check (?:it|that|them) out, keep (?:both|you|my options|our options), go (?:over|through|back to the), dive, recap, miss,
  have (?:been|to|some|fun), do a quick, need, love, like, do my best, never, not, switch (?:topics|gears), change the (?:topic|subject), stop here,
  take (?:your|my) (?:word|time), give you, paste, use (?:simple|plain|bullet|fewer|shorter), keep (?:going|trying|looking|at it),
  get (?:better|started|going|there|to it), do (?:that|this|it) (?:later|next)`);
/** After "I will", other verbs are as often a forecast ("I will regret it") as a choice. */
export const COMMIT =
  anyOf(`do, go, get, buy, sell, rent, lease, hire, keep, stay, leave, move, quit, accept, decline, turn down, fly, drive,
  walk, cycle, pay, put, save, invest, spend, charge, offer, refinance, skip, wait, hold off, make, cook, serve, plant, paint,
  study, major, join, run, train, host, build, install, replace, split, cut, lock in, start, name, base, aim for, follow`);
export const DOING = `(?!${IDLE}\\b)`;
export const CHOOSE = anyOf(
  "go with, go for, use, take, pick(?! (?:\\w+ )?up\\b), choose, stick (?:with|to), stay with, switch, go back to, opt for",
);
export const REASON = "(?:[,:].*)?";
export const NO_PRONOUN = `(?!${anyOf("i, we, you, it, that, this, there, here, so, what, how, whatever, as, see, not, no, until, since, back, even, but, bye")}\\b)`;
export const NO_NAME = anyOf(
  "i, we, is, has, where, what, how, why, when, who, as, way, that, whatever, sure, think, like, because, and, says?, said, thinks",
);
/** Words that show a few words to be a remark, and not the name of an option. */
const NO_NOUN = anyOf(
  "it, that, this, you, me, them, he, she, they, no, not, never, none, nothing, anything, was, are, and, or, by, till, until, back, done, later",
);
export const OPTION = `${NO_PRONOUN}((?:the )?(?:(?!${NO_NAME}\\b|${NO_NOUN}\\b)[\\w-]+,? ){1,3}?)`;
export const NO_RULE = anyOf(
  "problems?, worries, thanks, ideas?, clue, luck, way, one, kids, children, questions, issues, errors, changes, news, fees, (?:other|more|further)",
);
export const LIMIT =
  anyOf(`no more than, not more than, at most, at least, no later than, max(?:imum)?, minimum, tops, ceiling,
  cap(?:s|ped)?, limit(?:ed)?, budget, under, below, within, up to`);
