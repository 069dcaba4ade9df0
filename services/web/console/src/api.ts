// The operators' services. The SDK adds retries and typed errors.

import { Code, CroupierError } from "@croupier/sdk";
import {
  AdminService,
  ControlService,
  KeyService,
  ModerationService,
  OverviewService,
  SupportService,
} from "@croupier/sdk/accounts";
import { HouseAdminService } from "@croupier/sdk/house";
import { TableAdminService } from "@croupier/sdk/tables";
import { TournamentAdminService } from "@croupier/sdk/tournaments";

import { casino } from "./stand-ins/casino";

export const api = {
  admin: casino.client(AdminService),
  controls: casino.client(ControlService),
  house: casino.client(HouseAdminService),
  keys: casino.client(KeyService),
  moderation: casino.client(ModerationService),
  overview: casino.client(OverviewService),
  support: casino.client(SupportService),
  tables: casino.client(TableAdminService),
  tournaments: casino.client(TournamentAdminService),
};

/** Every page of a list. There is none if this casino does not run its service. */
export async function allPages<Page extends { nextPageToken: string }>(
  read: (pageToken: string) => Promise<Page>,
): Promise<Page[]> {
  const pages: Page[] = [];
  do {
    const page = await ifServed(read(pages.at(-1)?.nextPageToken ?? ""));
    if (!page) break;
    pages.push(page);
  } while (pages.at(-1)?.nextPageToken);
  return pages;
}

/** A call's answer, or nothing if this casino does not run its service. */
export function ifServed<T>(call: Promise<T>): Promise<T | undefined> {
  return call.catch((error: unknown) => {
    if (CroupierError.from(error).code !== Code.Unimplemented) throw error;
    return undefined;
  });
}
