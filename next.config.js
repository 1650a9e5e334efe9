/** @type {import("next").NextConfig} */
export default {
  // `npm run typecheck` checks the types, many times faster.
  typescript: { ignoreBuildErrors: true },
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  images: { unoptimized: true },
  turbopack: {
    root: import.meta.dirname,
    // All that next-intl's plugin would do here; loading it would also load a compiler at every start.
    resolveAlias: { "next-intl/config": "./components/i18n/request.ts" },
  },
  experimental: { optimizePackageImports: ["radix-ui"] },
};
