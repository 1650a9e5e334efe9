module.exports = require("./load-bundle.cjs").loadBundle("convert-worker").exports;
