import { stem } from "../../text/words";

const stemsOf = (list: string): Set<string> => new Set(list.split(/\s+/).map(stem));

/** English words that turn up whatever the subject. They stand in for the word counts of a corpus. */
const GENERAL = stemsOf(`
  able absolutely accept according achieve across actually add additional address adjust advantage advice affect ago
  agree ahead aim allow almost alone along already alright alternative although amazing among amount answer anyone
  anyway anywhere apart appear apply appreciate approach appropriate approximately area around aside ask aspect assist
  associated assume attention available average avoid aware away awesome back bad based basic become begin behind
  believe below beneficial benefit besides best better beyond big bit bottom break briefly bring brought build built
  buy call care careful carry case cause certain chance change check choice choose chose chosen clear close combination
  combine comfortable common compare comparison complete concern confirm cons consider consist consult contain continue
  cool correct couple course cover create crucial curious current cut daily day deal decide definitely depend describe
  despite detail determine differ difference different difficult directly discuss done drop due earlier early easier
  easily easy effect effective effort eight elaborate enable end enjoy enough ensure entire especially essential etc
  eventually everyone exactly example excellent except exist expect experience explain explore extra extremely fact
  factor fail fairly fall familiar famous fantastic far fast faster favorite feature feel felt fewer final find fine
  finish first fit five fix focus follow form forward found four free frequently full fully fun gave general getting
  give given glad go goal goes going gone gonna good grab great greater grow guess guide half handle happen happy hard hear
  heard hello help helpful hey hi high higher highly hit hmm hold hope hour huge idea ideal immediately impact important
  improve include incorporate increase indeed individual info information inside instance instead interest involve
  issue item keep kept key kind knew know known lack large larger last late later latest lead learn least leave left
  less let level likely limit list little live long longer look lose lot love low lower made main mainly maintain major
  making manage matter maybe mean meant measure meet mention method middle mind minute miss mistake moment month mostly
  move name near nearly necessary need new next nice nine nobody normal note notice number obviously occur offer often
  oh ok okay old one open option order original otherwise outside overall overview part particular pass past people
  percent perfect perhaps person pick piece place plan please plenty plus point popular possible potential practice
  predictable prefer preference prepare present pretty prevent previous primarily probably problem process produce
  promote proper properly pros provide purpose put quality question quick quickly quite range reach read ready real
  really reason receive recent recommend recommendation reduce refer regarding regular related relatively rely remain
  remember remove repeat replace require respond rest result return right roughly run safe saw say second see seem seen
  select send sense sent separate serve set seven several share short show side significant similar simple simply single
  situation six slightly slow slowly small smaller solution solve someone sometimes somewhat soon sorry sort sound source
  special specific spend stand start state stay step stick stop straight strong stuff suggest suggestion suit suitable
  support suppose sure switch taken taking talk tell ten tend term thank therefore thing think third thought three
  throughout time tip today together told tomorrow tonight took top total touch trade toward treat tried true truly try turn
  twice two type typical understand unfortunately unique unlike use used useful usual usually value variety various vary
  version want week weekly welcome went whatever whenever whereas whole wide wish wonder work world worry worse worth wow
  write written wrong wrote yeah year yes yesterday`);

export const isGeneral = (term: string): boolean => GENERAL.has(term);

const FIELDS = Object.entries({
  programming: `api bash bug c# c++ code compiler css database debug function git html javascript json python react regex
    runtime script sql sqlite postgresql typescript variable exception import library module package dataframe numpy django`,
  computing: `backup browser cloud computer disk dns docker firewall laptop linux nas network port protocol router server
    software ssh systemd tcp windows wifi`,
  devices: "android battery camera charger display headphones iphone phone processor screen smartphone tablet",
  notes: "backlinks dataview markdown obsidian plugin template vault wiki",
  cooking: "bake boil bread butter cheese cook dish dough flour ingredient loaf meal oven recipe rice salad sauce",
  drinks: "alcohol beer brew cocktail coffee drink espresso tea whiskey wine",
  health: `allergy anxiety blood calories diet disease doctor health medication nutrition pain sleep stress symptom
    therapy vaccine vitamin`,
  fitness: "cardio exercise gym marathon muscle squat strength stretch training workout yoga",
  money: "bank debt income insurance invest loan mortgage payment pension salary savings tax",
  travel: "airport flight hotel island itinerary luggage museum souvenir tourist travel trip visa visit",
  home: "boiler ceiling door furniture heating insulation kitchen paint plumbing radiator roof room wall",
  garden: "compost flower frost garden harvest leaves plant seedling soil",
  cars: "brake car driver engine fuel hybrid mileage sedan suv tyre vehicle",
  career: "career colleague employer hiring interview recruiter resume workplace",
  culture: "actor album art author award book comedy director drama film movie music novel song",
  science: "atom biology cell chemistry equation formula molecule physics probability statistics theorem",
}).map(([tag, list]) => ({ tag, cues: stemsOf(list) }));

/** Some are also an island or an animal, so only those in the list above point to a field. */
const LANGUAGES = stemsOf("bash c# c++ css java javascript kotlin pandas php python ruby rust sql swift typescript");

export const isLanguage = (term: string): boolean => LANGUAGES.has(term);

const UMBRELLAS = FIELDS.find(({ tag }) => tag === "programming")?.cues;

/** Hundreds of chats may be about Python or SQL. Such a word is a topic's field, and says little of its subject. */
export const specificity = (term: string): number => (UMBRELLAS?.has(term) || isLanguage(term) ? 0.4 : 1);

const MIN_CUES = 2;
/** These count twice. */
const LEADING_KEYWORDS = 3;

/** The broad fields that a subject's keywords point to, likeliest first. */
export function fieldsOf(keywords: string[]): string[] {
  const votes = [...keywords.slice(0, LEADING_KEYWORDS), ...keywords].map(stem);
  const fields = FIELDS.map(({ tag, cues }) => ({ tag, hits: votes.filter((term) => cues.has(term)).length }));
  const least = Math.max(MIN_CUES, ...fields.map(({ hits }) => hits * 0.6));
  return fields
    .filter(({ hits }) => hits >= least)
    .sort((a, b) => b.hits - a.hits)
    .map(({ tag }) => tag);
}
