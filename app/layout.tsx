import { NextIntlClientProvider } from "next-intl";
import { getLocale } from "next-intl/server";
import { cookies } from "next/headers";
import type { ReactNode } from "react";
import { Providers } from "@/components/shell/providers";
import { chooseTheme, themeCookie } from "@/components/shell/theme";
import { HistoryListener } from "@/components/ui/history-listener";
import "./globals.css";

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  return (
    <html lang={await getLocale()} data-theme={chooseTheme((await cookies()).get(themeCookie)?.value)}>
      <body>
        <HistoryListener />
        <NextIntlClientProvider>
          <Providers>{children}</Providers>
        </NextIntlClientProvider>
      </body>
    </html>
  );
}
