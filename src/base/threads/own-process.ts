let isClaimed = false;

/** The command says that the process is ours. In a program that imports ttymesh, it is not. */
export function claimProcess(): void {
  isClaimed = true;
}

export const isProcessClaimed = (): boolean => isClaimed;
