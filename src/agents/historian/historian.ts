import type { Answer, Engine, Subject, Topic } from "../engine";

/** A page of the wiki under its present name. Those that the Python program made have no gist or keywords. */
export type KnownPage = Subject & { id: string; size: number; conversationIds: string[] };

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
    content_keyword_overlap: number;
  };
}

export class Historian {
  private pages: KnownPage[] = [];

  sync(pages: KnownPage[]): Promise<void> {
    this.pages = pages;
    return Promise.resolve();
  }

  resolve(topics: Topic[], _engine: Engine): Promise<Answer<Assignment[]>> {
    const value = [...new Set(topics.map(({ title }) => title))].map((title): Assignment => {
      const group = topics.filter((topic) => topic.title === title);
      const page = this.pages.find((known) => known.title === title);
      return {
        pageId: page?.id ?? null,
        subject: { title, aliases: [], gist: group[0]?.gist ?? "", tags: [], keywords: [] },
        topics: group,
        related: [],
        confidence: "high",
        rationale: page ? "A page has this title." : "No page has this title.",
        signals: {
          normalized_title_match: !!page,
          tag_overlap_count: 0,
          tag_overlap_tags: [],
          content_keyword_overlap: 0,
        },
      };
    });
    return Promise.resolve({ value, model: null, costUsd: 0 });
  }
}
