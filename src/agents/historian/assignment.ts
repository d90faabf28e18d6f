import { FULL_PAGE_CHARS, type Subject, type Topic } from "../engine";

/** A page of the wiki under its present name. Those that the Python program made have no gist or keywords. */
export type KnownPage = Subject & { id: string; size: number; conversationIds: string[] };

export const hasRoom = (page: KnownPage): boolean => page.size < FULL_PAGE_CHARS;

/** The material of a wave that goes to one page. */
export interface Assignment {
  /** Null: create a page. */
  pageId: string | null;
  /** For a new page its subject; for an existing one, what the topics say of it. */
  subject: Subject;
  topics: Topic[];
  /** An `assignment` is a place in the same answer. */
  related: ({ pageId: string } | { assignment: number })[];
  confidence: "high" | "medium" | "low";
  /** One sentence for the page's owner. */
  rationale: string;
  signals: {
    normalized_title_match: boolean;
    tag_overlap_count: number;
    tag_overlap_tags: string[];
    content_keyword_overlap: "strong" | "partial" | "weak" | "none";
  };
}
