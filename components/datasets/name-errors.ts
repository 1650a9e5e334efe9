/** Whether an error's code says that a dataset cannot have the name that was given. */
export const isAboutName = (code: string): boolean => /^(DATASET_EXISTS|DATASET_NAME_CLASH|NAME_TAKEN)$/.test(code);
