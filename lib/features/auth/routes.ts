import { listAudit } from "./audit";
import { changePerson, invitePerson, listPeople, resetPassword, showLink, withdrawInvitation } from "./people";
import { createToken, listTokens, revokeToken } from "./tokens";

export const authRoutes = {
  "GET /people": listPeople,
  "POST /people": invitePerson,
  "PATCH /people/:email": changePerson,
  "DELETE /people/:email": withdrawInvitation,
  "POST /people/:email/reset": resetPassword,
  "GET /links/:secret": showLink,
  "GET /tokens": listTokens,
  "POST /tokens": createToken,
  "DELETE /tokens/:id": revokeToken,
  "GET /audit": listAudit,
};
